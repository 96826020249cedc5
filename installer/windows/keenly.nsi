; build.py defines VERSION, BUNDLE, OUTPUT and KIBIBYTES.

; A 64-bit installer runs under Wine with no 32-bit libraries. Only some builds of NSIS make one.
!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
ManifestDPIAware true
SetCompressor zlib
Name "Keenly"
OutFile "${OUTPUT}"
BrandingText "Keenly ${VERSION}"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Keenly"
!define COMMAND_KEY "Software\Microsoft\Windows\CurrentVersion\App Paths\keenly.exe"
!define ADMINISTRATORS "*S-1-5-32-544"
!define USERS "*S-1-5-32-545"
!define SYSTEM "*S-1-5-18"

; Exit codes, as Windows numbers them.
!define ACCESS_DENIED 5
!define IN_USE 32
!define FOLDER_NOT_EMPTY 145
!define NEEDS_ADMINISTRATOR 740
!define OLD_WINDOWS 1150

!define MULTIUSER_EXECUTIONLEVEL Highest
!define MULTIUSER_MUI
!define MULTIUSER_USE_PROGRAMFILES64
!define MULTIUSER_INSTALLMODE_INSTDIR "Keenly"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_KEY "${UNINSTALL_KEY}"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_VALUENAME "InstallLocation"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_KEY "${UNINSTALL_KEY}"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_VALUENAME "InstallLocation"
!define MULTIUSER_INSTALLMODE_FUNCTION KeepAskedFolder
!include MultiUser.nsh
!include x64.nsh

!define MUI_ICON "${BUNDLE}\runtime\keenly.ico"
!define MUI_UNICON "${BUNDLE}\runtime\keenly.ico"
!define MULTIUSER_INSTALLMODEPAGE_TEXT_TOP "$(WhoFor)"
!insertmacro MULTIUSER_PAGE_INSTALLMODE
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(RecordsKept)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include "${__FILEDIR__}\messages.nsh"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Keenly"
VIAddVersionKey /LANG=0 FileDescription "Keenly Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

Var AskedFolder

; A silent run shows no box, so that it never waits for a click.
!macro Refuse code message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel ${code}
  Quit
!macroend

; Windows denies write access to a running executable.
!macro RefuseIfLocked executable
  ${If} ${FileExists} "$INSTDIR\runtime\${executable}"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\${executable}" a
    ${If} ${Errors}
      !insertmacro Refuse ${IN_USE} "$(StillOpen)"
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

!macro RefuseIfRunning
  !insertmacro RefuseIfLocked python.exe
  !insertmacro RefuseIfLocked pythonw.exe
!macroend

; Remove only installed files: the directory may hold others, including the records.
!macro RemoveProgram
  RMDir /r "$INSTDIR\runtime"
  RMDir /r "$INSTDIR\licences"
  RMDir /r "$INSTDIR\docs"
  Delete "$INSTDIR\keenly.exe"
  Delete "$INSTDIR\lab.example.toml"
!macroend

; Choosing a mode resets the directory, which would undo /D.
Function KeepAskedFolder
  ${If} $AskedFolder != ""
    StrCpy $INSTDIR $AskedFolder
  ${EndIf}
FunctionEnd

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    !insertmacro Refuse ${OLD_WINDOWS} "$(OldWindows)"
  ${EndIf}
  SetRegView 64
  StrCpy $AskedFolder $INSTDIR
  !insertmacro MULTIUSER_INIT
  ; MultiUser can read these switches too, but its refusal would block a silent run.
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/CurrentUser" $1
  ${IfNot} ${Errors}
    Call MultiUser.InstallMode.CurrentUser
  ${EndIf}
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $1
  ${IfNot} ${Errors}
    Call MultiUser.InstallMode.AllUsers
    ${If} $MultiUser.InstallMode != AllUsers
      !insertmacro Refuse ${NEEDS_ADMINISTRATOR} "$(NeedsAdministrator)"
    ${EndIf}
  ${EndIf}
FunctionEnd

; The lab file keeps the camera off. Any account may write in ProgramData, so its access is restricted.
Function ManageLab
  StrCpy $1 "$APPDATA\Keenly"
  CreateDirectory $1
  nsExec::ExecToLog '"$SYSDIR\icacls.exe" "$1" /setowner ${ADMINISTRATORS} /T /Q'
  Pop $2
  nsExec::ExecToLog '"$SYSDIR\icacls.exe" "$1" /inheritance:r /Q /grant:r \
    ${ADMINISTRATORS}:(OI)(CI)F ${SYSTEM}:(OI)(CI)F ${USERS}:(OI)(CI)RX'
  Pop $3
  SetOverwrite off
  File "/oname=$1\lab.toml" "${BUNDLE}\lab.example.toml"
  SetOverwrite lastused
  ${If} "$2$3" != "00"
  ${OrIfNot} ${FileExists} "$1\lab.toml"
    !insertmacro Refuse ${ACCESS_DENIED} "$(CannotWrite) $1"
  ${EndIf}
FunctionEnd

Section
  ${IfNot} ${FileExists} "$INSTDIR\Uninstall Keenly.exe"
    ${If} ${FileExists} "$INSTDIR\runtime"
    ${OrIf} ${FileExists} "$INSTDIR\licences"
    ${OrIf} ${FileExists} "$INSTDIR\docs"
      !insertmacro Refuse ${FOLDER_NOT_EMPTY} "$(FolderTaken)"
    ${EndIf}
  ${EndIf}
  !insertmacro RefuseIfRunning
  ${If} $MultiUser.InstallMode == AllUsers
    Call ManageLab
  ${EndIf}

  ; The uninstaller comes first, so that an interrupted install can be repeated or removed.
  ClearErrors
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\Uninstall Keenly.exe"
  ${If} ${Errors}
    !insertmacro Refuse ${ACCESS_DENIED} "$(CannotWrite) $INSTDIR"
  ${EndIf}
  SetDetailsPrint textonly
  !insertmacro RemoveProgram
  AllowSkipFiles off
  File /r "${BUNDLE}\*"
  SetDetailsPrint both

  CreateShortcut "$SMPROGRAMS\Keenly.lnk" "$INSTDIR\runtime\pythonw.exe" "-m desktop.cli" \
    "$INSTDIR\runtime\keenly.ico"
  WriteRegStr SHCTX "${COMMAND_KEY}" "" "$INSTDIR\keenly.exe"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "Keenly"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\runtime\keenly.ico"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall Keenly.exe"'
  WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall Keenly.exe" /S'
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; A computer can hold a copy for all users and one for this account. Which one is this?
Function un.onInit
  SetRegView 64
  StrCpy $AskedFolder $INSTDIR
  !insertmacro MULTIUSER_UNINIT
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == $AskedFolder
    Call un.MultiUser.InstallMode.AllUsers
    ${If} $MultiUser.InstallMode != AllUsers
      !insertmacro Refuse ${NEEDS_ADMINISTRATOR} "$(NeedsAdministrator)"
    ${EndIf}
  ${Else}
    Call un.MultiUser.InstallMode.CurrentUser
  ${EndIf}
  StrCpy $INSTDIR $AskedFolder
FunctionEnd

Section Uninstall
  !insertmacro RefuseIfRunning
  SetDetailsPrint textonly
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall Keenly.exe"
  RMDir $INSTDIR
  ; The menu entry belongs to the copy that was installed last.
  ReadRegStr $0 SHCTX "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    Delete "$SMPROGRAMS\Keenly.lnk"
    DeleteRegKey SHCTX "${COMMAND_KEY}"
    DeleteRegKey SHCTX "${UNINSTALL_KEY}"
  ${EndIf}
SectionEnd
