appId: app.roundtable.desktop
copyright: Copyright © The Roundtable authors
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: release
publish: null

files:
  - dist
  - LICENSE
  # 52 MB for Codex's voice mode, which nothing here starts.
  - "!**/node_modules/@openai/codex-*/vendor/*/codex-resources/voice"
  # Electron needs glibc, so it never loads this SQLite.
  - "!**/node_modules/@libsql/*-musl/**"
  - "!**/*.map"
electronLanguages: [en, en-US]

# The system can neither run a program nor load a library from inside the archive.
asarUnpack:
  - "**/node_modules/@openai/codex-*/vendor/**"
  - "**/node_modules/@libsql/**"
# libsql comes built for Node-API, which Electron has too.
npmRebuild: false

# The app can read the person's keys from the keychain, so nothing else may run code under its name.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature, without which Apple silicon does not start an app.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  icon: build/icons/icon.png
  category: public.app-category.developer-tools
  extendInfo:
    # Lets a folder be dropped on the Dock icon.
    CFBundleDocumentTypes:
      - CFBundleTypeName: Folder
        CFBundleTypeRole: Editor
        LSHandlerRank: Alternate
        LSItemContentTypes: [public.folder]
    NSLocalNetworkUsageDescription: Roundtable reaches model servers on your network that you add as providers.

win:
  target: nsis
  icon: build/icons/icon.png

linux:
  target: [AppImage, deb, tar.gz]
  icon: build/icons/icon.svg
  category: Development
  # `roundtable` is the command line.
  executableName: roundtable-desktop
  syncDesktopName: true
  maintainer: The Roundtable authors

appImage:
  # By default its menu entry would turn off Chromium's sandbox.
  executableArgs: []

deb:
  packageCategory: devel
  synopsis: Work with a team of AI agents
  # The default list lacks ALSA and GBM, without which Electron does not load. The last four are for links,
  # notifications, the keychain, and asking with dbus-send whether there is a tray.
  depends:
    - libgtk-3-0t64 | libgtk-3-0
    - libasound2t64 | libasound2
    - libgbm1
    - libnss3
    - libudev1
    - xdg-utils
    - libnotify4
    - libsecret-1-0
    - dbus-bin | dbus
  recommends: []

extraMetadata:
  desktopName: roundtable.desktop
  # electron-builder makes no deb without this key, and the project has no home page.
  homepage: ""
