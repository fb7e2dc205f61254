; Installs Owl for one user, without administrator rights. Nothing here touches Owl's data.
; packaging/for_windows.py defines VERSION, FROZEN, ICON, OUTPUT and TARGET.

Target ${TARGET}
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Owl"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define UNINSTALLER "$INSTDIR\uninstall-owl.exe"

Name Owl
BrandingText "Owl ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Owl"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\owl-app.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes Owl. Your Jobs, settings and branches stay."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Owl ARGUMENTS
    nsExec::ExecToLog '"$INSTDIR\owl.exe" ${ARGUMENTS}'
    Pop $0
!macroend

!macro SetPath FLAG
    !insertmacro Owl ${FLAG}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; Windows refuses to open a running program for writing.
!macro AwaitExitOf PROGRAM
    StrCpy $1 0
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        IntOp $1 $1 + 1
        ${If} $1 < 50
            Sleep 200
        ${ElseIfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "${PROGRAM} is still running. Close it, and try again." /SD IDCANCEL IDRETRY`
            Abort "Owl is still running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

; Quitting saves the work of every Run in flight.
!macro QuitOwl
    ${If} ${FileExists} "$INSTDIR\owl.exe"
        nsExec::Exec '"$INSTDIR\owl.exe" quit --yes'
        Pop $0
        !insertmacro AwaitExitOf owl-app.exe
        !insertmacro AwaitExitOf owl.exe
    ${EndIf}
!macroend

Section "Owl"
    SectionIn RO
    !insertmacro QuitOwl
    ${If} ${FileExists} "${UNINSTALLER}"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${FROZEN}\*"
    WriteUninstaller "${UNINSTALLER}"
    CreateShortcut "$SMPROGRAMS\Owl.lnk" "$INSTDIR\owl-app.exe"

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Owl
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\owl-app.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Owl maintainers"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${UNINSTALLER}"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section "Add the owl command to the PATH"
    !insertmacro SetPath --add-to-path
SectionEnd

Section "Uninstall"
    !insertmacro QuitOwl
    !insertmacro SetPath --remove-from-path
    Delete "$SMPROGRAMS\Owl.lnk"
    DeleteRegValue HKCU "${RUN_KEY}" owl
    DeleteRegKey HKCU "${UNINSTALL_KEY}"

    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\owl.exe"
    Delete "$INSTDIR\owl-app.exe"
    Delete "${UNINSTALLER}"
    RMDir "$INSTDIR"
SectionEnd
