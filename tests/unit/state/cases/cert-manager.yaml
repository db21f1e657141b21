source: cert-manager/cert-manager
generation: Only in conditions. Ready of a Certificate or Issuer is restamped at every edit; Issuing keeps the generation
  at which it was set. CertificateRequest, Order and Challenge have none. Status is written only on change.
cases:
  - story: A certificate is valid, and its renewal lies ahead.
    files: [pkg/controller/certificates/readiness/readiness_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 1}
      spec: {secretName: tls, issuerRef: {name: ca}}
      status:
        notAfter: '2026-03-01T00:00:00Z'
        renewalTime: '2026-01-30T00:00:00Z'
        revision: 1
        conditions:
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
  - story: Renewal is turned off, so there is no renewalTime.
    files: [pkg/util/pki/renewaltime.go]
    expect: quiet
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 1}
      spec: {secretName: tls, issuerRef: {name: ca}, renewal: {policy: Disabled}}
      status:
        notAfter: '2026-03-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
  - story: A renewal failed and is backing off. The old certificate keeps Ready true.
    files: [pkg/controller/certificates/issuing/issuing_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 1}
      spec: {secretName: tls, issuerRef: {name: ca}}
      status:
        notAfter: '2026-01-20T00:00:00Z'
        renewalTime: '2025-12-21T00:00:00Z'
        lastFailureTime: '2026-01-01T02:00:00Z'
        failedIssuanceAttempts: 6
        conditions:
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
          - {type: Issuing, status: 'False', reason: Failed, observedGeneration: 1}
  - story: A renewal began days ago and has not ended.
    files: [pkg/controller/certificates/trigger/trigger_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 1}
      spec: {secretName: tls, issuerRef: {name: ca}}
      status:
        notAfter: '2026-01-20T00:00:00Z'
        renewalTime: '2025-12-21T00:00:00Z'
        conditions:
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
          - {type: Issuing, status: 'True', reason: Renewing, observedGeneration: 1}
  - story: A certificate is never issued. DoesNotExist speaks of the Secret that the operator is to make, and reads
      the same for a mistyped issuer as for a dead CA.
    files: [pkg/controller/certificates/readiness/readiness_controller.go, internal/controller/certificates/policies/constants.go]
    expect: stuck
    blame: object
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 1}
      spec: {secretName: tls, issuerRef: {name: ca}}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: DoesNotExist, observedGeneration: 1}
          - {type: Issuing, status: 'True', reason: DoesNotExist, observedGeneration: 1}
  - story: An edit is never stamped on Ready.
    files: [pkg/controller/certificates/readiness/readiness_controller.go]
    expect: unanswered
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {generation: 2}
      spec: {secretName: tls, issuerRef: {name: ca}}
      status:
        notAfter: '2026-03-01T00:00:00Z'
        conditions:
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
  - story: An approved request names an issuer that does not exist. Only the message tells this from other waits,
      so unknown is a fair blame too.
    files: [pkg/controller/certificaterequests/sync.go]
    expect: stuck
    blame: object
    object:
      apiVersion: cert-manager.io/v1
      kind: CertificateRequest
      metadata: {generation: 1}
      spec: {issuerRef: {name: typo}}
      status:
        conditions:
          - {type: Approved, status: 'True', reason: cert-manager.io}
          - {type: Ready, status: 'False', reason: Pending, message: issuer not found}
  - story: A request was denied. It has ended, and is kept.
    files: [pkg/controller/certificaterequests/sync.go]
    expect: quiet
    object:
      apiVersion: cert-manager.io/v1
      kind: CertificateRequest
      metadata: {generation: 1}
      spec: {issuerRef: {name: ca}}
      status:
        failureTime: '2025-12-30T00:00:00Z'
        conditions:
          - {type: Denied, status: 'True'}
          - {type: Ready, status: 'False', reason: Denied}
  - story: An order failed. It has ended, and is kept.
    files: [pkg/apis/acme/v1/types_order.go]
    expect: quiet
    needs_profile: true
    object:
      apiVersion: acme.cert-manager.io/v1
      kind: Order
      metadata: {generation: 1}
      spec: {issuerRef: {name: acme}}
      status:
        state: invalid
        failureTime: '2025-12-30T00:00:00Z'
  - story: A challenge never passes its own check.
    files: [pkg/controller/acmechallenges/readiness.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: acme.cert-manager.io/v1
      kind: Challenge
      metadata: {generation: 1}
      spec: {type: DNS-01}
      status:
        state: pending
        presented: true
        processing: true
        reason: the record has not spread
  - story: A CA issuer names a Secret that is not there.
    files: [pkg/issuer/ca/setup.go]
    expect: stuck
    blame: object
    object:
      apiVersion: cert-manager.io/v1
      kind: Issuer
      metadata: {generation: 1}
      spec: {ca: {secretName: typo}}
      status:
        conditions:
          - {type: Ready, status: 'False', reason: ErrGetKeyPair, observedGeneration: 1}
