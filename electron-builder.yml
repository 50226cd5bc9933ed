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
  - "!**/node_modules/@libsql/*-musl"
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

extraMetadata:
  desktopName: roundtable.desktop
  # A deb must name a home page, and the project has none. This is a reserved name that leads nowhere.
  homepage: https://roundtable.invalid
