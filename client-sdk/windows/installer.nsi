; makensis is given VERSION, ICON and FILES, the folder to pack.
Target amd64-unicode
SetCompressor /SOLID lzma
ManifestDPIAware true
Name "Chicane"
OutFile "${FILES}/chicane-setup.exe"
; An administrator installs for everyone, and anyone else for themselves.
RequestExecutionLevel highest

!include LogicLib.nsh
!include MUI2.nsh

!define LINK_KEY "Software\Classes\chicane"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Chicane"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_TEXT "Chicane is in the Start menu, and links that begin chicane:// now open it."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartGame

!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Sets what SHCTX and $SMPROGRAMS mean, and leaves the usual folder in $0.
!macro ChooseUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 == Admin
        SetShellVarContext all
        StrCpy $0 "$PROGRAMFILES64\Chicane"
    ${Else}
        StrCpy $0 "$LOCALAPPDATA\Programs\Chicane"
    ${EndIf}
!macroend

Function .onInit
    !insertmacro ChooseUsers
    ${If} $INSTDIR == ""
        ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
    ${EndIf}
    ${If} $INSTDIR == ""
        StrCpy $INSTDIR $0
    ${EndIf}
FunctionEnd

Function un.onInit
    !insertmacro ChooseUsers
FunctionEnd

; Through Explorer, so that the game does not inherit an administrator's rights.
Function StartGame
    Exec '"$WINDIR\explorer.exe" "$INSTDIR\chicane.exe"'
FunctionEnd

Section
    SetOutPath "$INSTDIR"
    File "${FILES}/chicane.exe" "${FILES}/chicane-bot.exe" "${FILES}/notices.txt"
    SetOutPath "$INSTDIR\chicane-sdk"
    File /r "${FILES}/chicane-sdk/*"
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Chicane.lnk" "$INSTDIR\chicane.exe"

    WriteRegStr SHCTX "${LINK_KEY}" "" "URL:Chicane race"
    WriteRegStr SHCTX "${LINK_KEY}" "URL Protocol" ""
    WriteRegStr SHCTX "${LINK_KEY}\DefaultIcon" "" '"$INSTDIR\chicane.exe",0'
    ; A quotation mark in a link can split it into several arguments. After -- none is an option.
    WriteRegStr SHCTX "${LINK_KEY}\shell\open\command" "" '"$INSTDIR\chicane.exe" -- "%1"'

    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "Chicane"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon '"$INSTDIR\chicane.exe",0'
    WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; Keys and settings stay, since a lost key is a lost name. So does whatever else is in the folder.
Section Uninstall
    Delete "$INSTDIR\chicane.exe"
    Delete "$INSTDIR\chicane-bot.exe"
    Delete "$INSTDIR\notices.txt"
    Delete "$INSTDIR\uninstall.exe"
    Delete "$INSTDIR\chicane-sdk\include\chicane\*.h"
    Delete "$INSTDIR\chicane-sdk\libchicane*"
    Delete "$INSTDIR\chicane-sdk\drive.c"
    RMDir "$INSTDIR\chicane-sdk\include\chicane"
    RMDir "$INSTDIR\chicane-sdk\include"
    RMDir "$INSTDIR\chicane-sdk"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Chicane.lnk"
    DeleteRegKey SHCTX "${LINK_KEY}"
    DeleteRegKey SHCTX "${UNINSTALL_KEY}"
SectionEnd
