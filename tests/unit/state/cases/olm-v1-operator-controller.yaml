source: operator-framework/operator-controller
generation: Only on each condition.
cases:
  - story: An extension is installed from a deprecated channel, and Progressing stays True as it always does at
      rest.
    files: [internal/operator-controller/controllers/common_controller.go, internal/operator-controller/controllers/clusterextension_controller.go]
    expect: quiet
    columns:
      - {name: Installed Bundle, jsonPath: .status.install.bundle.name}
      - {name: Version, jsonPath: .status.install.bundle.version}
      - {name: Installed, jsonPath: '.status.conditions[?(@.type=="Installed")].status'}
      - {name: Progressing, jsonPath: '.status.conditions[?(@.type=="Progressing")].status'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {generation: 1}
      spec:
        namespace: widgets
        serviceAccount: {name: installer}
        source:
          sourceType: Catalog
          catalog:
            packageName: widgets
            channels: [alpha]
            version: 1.4.0
      status:
        install:
          bundle: {name: widgets.v1.4.0, version: 1.4.0}
        conditions:
          - {type: Deprecated, status: 'True', reason: Deprecated, message: The alpha channel is no longer supported;
              switch to stable., observedGeneration: 1}
          - {type: PackageDeprecated, status: 'False', reason: NotDeprecated, message: package not deprecated, observedGeneration: 1}
          - {type: ChannelDeprecated, status: 'True', reason: Deprecated, message: The alpha channel is no longer
              supported; switch to stable., observedGeneration: 1}
          - {type: BundleDeprecated, status: 'False', reason: NotDeprecated, message: bundle not deprecated, observedGeneration: 1}
          - {type: Installed, status: 'True', reason: Succeeded, message: 'Installed bundle registry.example.com/widgets-bundle:v1.4.0
              successfully', observedGeneration: 1}
          - {type: Progressing, status: 'True', reason: Succeeded, message: Desired state reached, observedGeneration: 1}
  - story: An admin switched a catalog off on purpose.
    files: [internal/catalogd/controllers/core/clustercatalog_controller.go]
    expect: quiet
    columns:
      - {name: LastUnpacked, jsonPath: .status.lastUnpacked}
      - {name: Serving, jsonPath: '.status.conditions[?(@.type=="Serving")].status'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterCatalog
      metadata: {generation: 2}
      spec:
        availabilityMode: Unavailable
        priority: 0
        source:
          type: Image
          image: {ref: 'registry.example.com/catalog:latest'}
      status:
        conditions:
          - {type: Progressing, status: 'True', reason: Succeeded, message: Catalog availability mode is set to
              Unavailable, observedGeneration: 2}
          - {type: Serving, status: 'False', reason: UserSpecifiedUnavailable, message: Catalog availability mode
              is set to Unavailable, observedGeneration: 2}
  - story: The old version is still installed while the upgrade is retried for ever for lack of permissions.
    files: [internal/operator-controller/controllers/common_controller.go, internal/operator-controller/controllers/clusterextension_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Installed Bundle, jsonPath: .status.install.bundle.name}
      - {name: Version, jsonPath: .status.install.bundle.version}
      - {name: Installed, jsonPath: '.status.conditions[?(@.type=="Installed")].status'}
      - {name: Progressing, jsonPath: '.status.conditions[?(@.type=="Progressing")].status'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {generation: 2}
      spec:
        namespace: widgets
        serviceAccount: {name: installer}
        source:
          sourceType: Catalog
          catalog:
            packageName: widgets
            channels: [stable]
            version: 1.5.0
      status:
        install:
          bundle: {name: widgets.v1.4.0, version: 1.4.0}
        conditions:
          - {type: Deprecated, status: 'False', reason: NotDeprecated, message: not deprecated, observedGeneration: 2}
          - {type: PackageDeprecated, status: 'False', reason: NotDeprecated, message: package not deprecated, observedGeneration: 2}
          - {type: ChannelDeprecated, status: 'False', reason: NotDeprecated, message: channel not deprecated, observedGeneration: 2}
          - {type: BundleDeprecated, status: 'False', reason: NotDeprecated, message: bundle not deprecated, observedGeneration: 2}
          - {type: Installed, status: 'True', reason: Succeeded, message: 'Installed bundle registry.example.com/widgets-bundle:v1.4.0
              successfully', observedGeneration: 2}
          - {type: Progressing, status: 'True', reason: Retrying, message: 'error for resolved bundle "widgets.v1.5.0"
              with version "1.5.0": pre-authorization failed: service account requires more permissions to manage
              the cluster extension', observedGeneration: 2}
