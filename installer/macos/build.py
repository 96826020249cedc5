"""Builds the macOS package. Compiling the launcher, signing and packaging require macOS."""

import plistlib
import sys
from pathlib import Path
from typing import Any

from installer.bundle.assembly import assemble_bundle, set_modes
from installer.bundle.icons import write_icon
from installer.bundle.targets import (
    DIST,
    MACOS,
    MIN_MACOS_VERSION,
    VERSION,
    create_build_directory,
    require_tools,
)
from installer.shell import SetupError, print_status, run_command

PACKAGE_DIRECTORY = Path(__file__).parent
PACKAGE = DIST / f"keenly-{VERSION}-macos-arm64.pkg"
IDENTIFIER = "org.keenly.Keenly"

INFO = {
    "CFBundleDevelopmentRegion": "en",
    "CFBundleExecutable": "keenly",
    "CFBundleIconFile": "keenly.icns",
    "CFBundleIdentifier": IDENTIFIER,
    "CFBundleName": "Keenly",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.education",
    "LSMinimumSystemVersion": MIN_MACOS_VERSION,
    "NSHighResolutionCapable": True,
    # Without `NSCameraUsageDescription`, macOS terminates a program that opens the camera instead
    # of asking the user for permission.
    "NSCameraUsageDescription": (
        "Keenly can notice when you look away, and pace the lesson to suit. "
        "No picture is saved or sent anywhere."
    ),
}
_SPANISH = {
    "NSCameraUsageDescription": (
        "Keenly puede notar cuándo apartas la mirada y ajustar el ritmo de la lección. "
        "No se guarda ni se envía ninguna imagen."
    )
}
ENTITLEMENTS = {
    "com.apple.security.device.camera": True,
    # The next two entitlements are needed because the wheels' libraries are not signed with
    # Keenly's identity, and ctypes generates executable code at run time.
    "com.apple.security.cs.disable-library-validation": True,
    "com.apple.security.cs.allow-unsigned-executable-memory": True,
}
_DISTRIBUTION = f"""\
<?xml version="1.0" encoding="utf-8"?>
<installer-gui-script minSpecVersion="2">
  <title>Keenly</title>
  <options customize="never" hostArchitectures="arm64"/>
  <domains enable_localSystem="true" enable_currentUserHome="true"/>
  <volume-check>
    <allowed-os-versions><os-version min="{MIN_MACOS_VERSION}"/></allowed-os-versions>
  </volume-check>
  <choices-outline><line choice="app"/></choices-outline>
  <choice id="app" title="Keenly"><pkg-ref id="{IDENTIFIER}"/></choice>
  <pkg-ref id="{IDENTIFIER}" version="{VERSION}">app.pkg</pkg-ref>
</installer-gui-script>
"""


def build_installers() -> list[Path]:
    """Build the package and return its path. Raise `SetupError` on other systems."""
    if sys.platform == "darwin":
        require_tools("micromamba", "cc", "codesign", "pkgbuild", "productbuild")
        app = create_build_directory("macos") / "root" / "Keenly.app"
        assemble_bundle(MACOS, app / "Contents" / "Resources")
        write_app_metadata(app)
        compiler = ("cc", "-O2", "-arch", "arm64", f"-mmacosx-version-min={MIN_MACOS_VERSION}")
        run_command(
            *compiler, PACKAGE_DIRECTORY / "launcher.c", "-o", app / "Contents" / "MacOS" / "keenly"
        )
        set_modes(app.parent)
        print_status("Signing and packing...")
        _sign_app(app)
        _build_package(app)
        return [PACKAGE]
    raise SetupError("The macOS installer can only be built on a Mac.")


def write_app_metadata(app: Path) -> None:
    """Write the property lists, the icon and the Python symlink into the bundle `app`."""
    contents = app / "Contents"
    _write_plist(contents / "Info.plist", INFO)
    _write_plist(contents / "Resources" / "es.lproj" / "InfoPlist.strings", _SPANISH)
    write_icon(contents / "Resources" / "keenly.icns")
    (contents / "MacOS").mkdir()
    (contents / "MacOS" / "python").symlink_to(f"../Resources/runtime/{MACOS.python}")


def _sign_app(app: Path) -> None:
    """Sign `app` ad hoc, which needs no Apple account."""
    entitlements = _write_plist(app.parents[1] / "entitlements.plist", ENTITLEMENTS)
    sign = ("codesign", "--force", "--sign", "-", "--options", "runtime")
    for path in (app / "Contents" / "Resources" / "runtime" / MACOS.python, app):
        run_command(*sign, "--entitlements", entitlements, path)


def _build_package(app: Path) -> None:
    build_directory = app.parents[1]
    # Set `BundleIsRelocatable` to False. Otherwise macOS installs over any older Keenly.app that
    # Spotlight finds, instead of into /Applications.
    component = {
        "RootRelativeBundlePath": app.name,
        "BundleIsRelocatable": False,
        "BundleOverwriteAction": "upgrade",
    }
    run_command(
        *("pkgbuild", "--root", app.parent, "--install-location", "/Applications"),
        *(
            "--identifier",
            IDENTIFIER,
            "--version",
            VERSION,
            "--scripts",
            PACKAGE_DIRECTORY / "scripts",
        ),
        *("--component-plist", _write_plist(build_directory / "components.plist", [component])),
        build_directory / "app.pkg",
    )
    distribution = build_directory / "distribution.xml"
    distribution.write_text(_DISTRIBUTION, encoding="utf-8")
    run_command(
        "productbuild", "--distribution", distribution, "--package-path", build_directory, PACKAGE
    )


def _write_plist(path: Path, value: Any) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(plistlib.dumps(value))
    return path
