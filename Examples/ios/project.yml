# XcodeGen makes the Xcode project from this file.
name: Catalogue
options:
  bundleIdPrefix: com.example
  deploymentTarget:
    iOS: "18.0"
settings:
  SWIFT_VERSION: "6.0"
  GENERATE_INFOPLIST_FILE: true
  INFOPLIST_KEY_UILaunchScreen_Generation: true
  MARKETING_VERSION: "1.0"
  CURRENT_PROJECT_VERSION: "1"
packages:
  Strata:
    path: ../..
targets:
  Catalogue:
    type: application
    platform: iOS
    sources: [Sources]
    scheme: {}
    dependencies:
      - package: Strata
        products: [StrataPresentation, StrataRoot, StrataFakes, StrataURLSession]
  # BEGIN engine
  OfflineCatalogue:
    type: application
    platform: iOS
    sources: [Offline, { path: Sources, excludes: [CatalogueApp.swift] }]
    scheme: {}
    dependencies:
      - package: Strata
        products: [StrataPresentation, StrataRoot, StrataFakes, StrataURLSession, EnginePresentation, StrataComposition]
  # END engine
