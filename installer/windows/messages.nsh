; The installer speaks the window's languages, and picks by the system's.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Spanish

!macro Message name english spanish
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SPANISH} "${spanish}"
!macroend

!insertmacro Message WhoFor \
  "When Keenly is installed for everyone, the camera stays off until an administrator allows it. On a computer of your own, install it just for yourself." \
  "Si Keenly se instala para todos, la cámara queda apagada hasta que un administrador la permita. En un equipo propio, instálelo solo para usted."
!insertmacro Message Finished \
  "Keenly is in the Start menu. It needs no network.$\r$\n$\r$\nThe manual and the licences are in $INSTDIR." \
  "Keenly está en el menú Inicio. No necesita red.$\r$\n$\r$\nEl manual y las licencias están en $INSTDIR."
!insertmacro Message RecordsKept \
  "Keenly will be removed. Students' records and the lab's settings are kept." \
  "Se quitará Keenly. Se conservan los registros de los estudiantes y los ajustes del aula."
!insertmacro Message OldWindows \
  "Keenly needs 64-bit Windows 10 or later." \
  "Keenly necesita Windows 10 de 64 bits o posterior."
!insertmacro Message NeedsAdministrator \
  "Only an administrator can do this for all users." \
  "Solo un administrador puede hacer esto para todos los usuarios."
!insertmacro Message StillOpen \
  "Keenly is open. Close it in every account, and try again." \
  "Keenly está abierto. Ciérrelo en todas las cuentas y vuelva a intentarlo."
!insertmacro Message FolderTaken \
  "$INSTDIR holds other files that Keenly would replace. Choose an empty folder." \
  "$INSTDIR contiene otros archivos que Keenly reemplazaría. Elija una carpeta vacía."
!insertmacro Message CannotWrite \
  "Keenly was not installed, because this folder cannot be changed:" \
  "Keenly no se instaló, porque no se puede modificar esta carpeta:"
