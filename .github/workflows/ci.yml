name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Tests, style, types and layers
        if: runner.os == 'Linux'
        # As root, so that it installs Qt's libraries and can trace system calls.
        run: sudo env "PATH=$PATH" .ci/run
      - name: Tests
        if: runner.os != 'Linux'
        run: python -m installer test

  build:
    if: github.event_name != 'pull_request'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux that we support, since its libraries are bundled as fallbacks.
          - { system: linux, os: ubuntu-24.04, image: "ubuntu:22.04" }
          - { system: windows, os: windows-2025 }
          - { system: macos, os: macos-15 }
    runs-on: ${{ matrix.os }}
    container:
      # With no image, the job runs on the runner itself.
      image: ${{ matrix.image }}
      # The check creates a chroot and namespaces.
      options: --privileged
    timeout-minutes: 60
    steps:
      - name: Install the container's build tools
        if: matrix.system == 'linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install -y bzip2 ca-certificates debian-archive-keyring debootstrap git \
            libsqlite3-0 xvfb zstd
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Build and check the .deb and the archive
        if: matrix.system == 'linux'
        run: |
          python -m installer build linux
          python -m installer check linux

      - name: Build the Windows installer, and install for all users
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --no-progress
          $env:PATH += ";${env:ProgramFiles(x86)}\NSIS"
          python -m installer build windows
          $setup = Start-Process (Get-Item dist\*.exe).FullName '/S', '/AllUsers' -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          .venv\Scripts\python -m tests.support.video_fixtures face.avi
          "KEENLY=$env:ProgramFiles\Keenly\keenly.exe" >> $env:GITHUB_ENV
          "LAB=$env:ProgramData\Keenly\lab.toml" >> $env:GITHUB_ENV

      - name: Build the macOS package, and install for all users
        if: matrix.system == 'macos'
        run: |
          python -m installer build macos
          sudo installer -pkg dist/*.pkg -target /
          codesign --verify /Applications/Keenly.app
          .venv/bin/python -m tests.support.video_fixtures face.avi
          echo "KEENLY=/Applications/Keenly.app/Contents/MacOS/keenly" >> "$GITHUB_ENV"
          echo "LAB=/Library/Application Support/Keenly/lab.toml" >> "$GITHUB_ENV"

      - name: Take a lesson in the installed app
        if: matrix.system != 'linux'
        run: |
          grep '^camera = false' "$LAB"
          "$KEENLY" demo --fast --camera face.avi
          "$KEENLY" export out --include-demos
          python -m installer.bundle.smoke_checks out

      - uses: actions/upload-artifact@v4
        with:
          name: keenly-${{ matrix.system }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
