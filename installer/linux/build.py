"""Builds the portable archive and the .deb from one bundle."""

import shutil
from pathlib import Path

from installer.bundle import icons, licences
from installer.bundle.assembly import assemble_bundle, measure_kibibytes, set_modes
from installer.bundle.targets import (
    DIST,
    LINUX,
    MIN_GLIBC_VERSION,
    PROJECT,
    VERSION,
    create_build_directory,
    require_tools,
)
from installer.checkout import system
from installer.linux.fallback_libraries import add_fallback_libraries
from installer.shell import print_status, run_command

PACKAGE_DIRECTORY = Path(__file__).parent
ARCHIVE = DIST / f"keenly-{VERSION}-linux-x86_64.tar.gz"
DEB = DIST / f"keenly_{VERSION}_amd64.deb"

_FONTS = ("fonts-noto-core", "fonts-noto-cjk")
_CONTROL = """\
Package: keenly
Version: {version}
Architecture: amd64
Maintainer: The Keenly maintainers
Installed-Size: {kibibytes}
Depends: libc6 (>= {glibc}), libstdc++6
Recommends: {recommended}
Section: education
Priority: optional
Description: {summary}
 Keenly teaches, asks and tests, choosing each step from what it believes the
 student knows. It needs no network. The camera stays off unless the
 administrator allows it in /etc/keenly/lab.toml.
"""


def build_installers() -> list[Path]:
    """Build both Linux installers, and return their paths."""
    require_tools("micromamba", "dpkg-deb", "dpkg-query", "ldd", "tar")
    system.require_packages(system.WINDOW)
    root = create_build_directory("linux")
    bundle = root / "opt" / "keenly"
    assemble_bundle(LINUX, bundle)
    runtime = bundle / "runtime"
    fallbacks = add_fallback_libraries(runtime / LINUX.packages / "PySide6", runtime / "fallback")
    licences.add_components(bundle / "licences", fallbacks)
    add_launchers(bundle)
    add_package_files(root)
    set_modes(root)
    print_status("Packing...")
    # Compress the archive with gzip, because an offline machine may have no other decompressor.
    owner = ("--owner=0", "--group=0")
    run_command("tar", "--sort=name", *owner, "-czf", ARCHIVE, "-C", bundle.parent, bundle.name)
    run_command("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, DEB)
    return [ARCHIVE, DEB]


def add_launchers(bundle: Path) -> None:
    """Copy the launcher scripts, desktop entry and icon into `bundle`."""
    for script in ("keenly", "add-to-menu"):
        _copy_file(PACKAGE_DIRECTORY / script, bundle, 0o755)
    _copy_file(PACKAGE_DIRECTORY / "keenly.desktop", bundle / "runtime")
    _copy_file(icons.ICON_PATH, bundle)


def add_package_files(root: Path) -> None:
    """Write the .deb's files outside /opt/keenly under `root`."""
    share = root / "usr" / "share"
    _copy_file(PACKAGE_DIRECTORY / "keenly.desktop", share / "applications")
    _copy_file(icons.ICON_PATH, share / "icons/hicolor/scalable/apps")
    links = {"usr/bin/keenly": "keenly", "usr/share/doc/keenly/copyright": "licences/README.txt"}
    for link, name in links.items():
        (root / link).parent.mkdir(parents=True)
        (root / link).symlink_to(f"/opt/keenly/{name}")
    packages = (*system.WINDOW, *system.SOUND, *system.SPEECH)
    control = _CONTROL.format(
        version=VERSION,
        kibibytes=measure_kibibytes(root),
        glibc=MIN_GLIBC_VERSION,
        recommended=", ".join([*(package.debian for package in packages), *_FONTS]),
        summary=PROJECT["description"],
    )
    _copy_file(PACKAGE_DIRECTORY / "postinst", root / "DEBIAN", 0o755)
    (root / "DEBIAN" / "control").write_text(control, encoding="utf-8")


def _copy_file(file: Path, directory: Path, mode: int = 0o644) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, directory / file.name).chmod(mode)
