schema_version: 2
id: kubernetes.kustomize
name: Kustomize
description: Deletion of everything that a kustomization builds.

rules:
  - name: kubectl-delete-k
    severity: high
    match: {program: kubectl, command: delete, flags: --kustomize}
    reason: Deletes everything that the kustomization builds, namespaces and volume claims included.
    advice: See what it names first.
    blocks: [kubectl delete -k overlays/prod]
    allows: [kubectl delete -k overlays/prod --dry-run=client, kubectl apply -k overlays/prod]

  - name: kustomize-delete
    severity: high
    match: {program: kubectl, command: delete, flags: --filename=-|/dev/stdin|/dev/fd/*}
    reason: Deletes everything in the piped manifests, as from kustomize build, namespaces and volume claims included.
    advice: Add --dry-run=client to the delete, and read what it names.
    blocks: [kustomize build overlays/prod | kubectl -n shop delete -f -]
    allows: [kustomize build overlays/prod | kubectl apply -f -]

  - name: apply-prune
    severity: high
    match: {program: kubectl, command: apply, flags: [--kustomize, --prune]}
    reason: Deletes the live resources that the kustomization no longer builds.
    advice: See what would go with kubectl diff --prune.
    blocks: [kubectl apply -k overlays/prod --prune -l app=shop]
    allows: [kubectl apply -k overlays/prod]
