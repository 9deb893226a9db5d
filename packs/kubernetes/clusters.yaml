schema_version: 2
id: kubernetes.clusters
name: Cluster tools
description: Whole clusters and GitOps applications, through kops, kubeadm, talosctl, Argo CD, Flux and local cluster tools.

programs:
  minikube:
    commands:
      kubectl:
        runs: {argv: ["'kubectl'", operands]}
      ssh:
        runs: {language: bash, text: operands, join: true, host: remote}
  microk8s:
    commands:
      kubectl:
        options: -n|--namespace= --context=
        command_at: 0
        runs: {argv: ["'kubectl'", operands]}
  argocd: &help
    harmless: [-h]
  talosctl: *help
  kops: *help
  kubeadm: *help

rules:
  - name: delete-cluster
    severity: critical
    match:
      - {program: kops, command: delete cluster, flags: -y|--yes}
      - {program: kubectl, command: delete cluster|clusters|cluster/*|clusters.*}
      - {program: [rosa, openshift-install], command: delete|destroy cluster}
    reason: Deletes the cluster with its machines and volumes.
    advice: List what runs on the cluster, and leave its deletion to the user.
    blocks: [kops delete cluster prod.example.test --yes, kubectl delete cluster prod]
    allows: [kops delete cluster prod.example.test]

  - name: reset-node
    severity: critical
    match:
      - {program: [kubeadm, talosctl, k0s, microk8s], command: reset, unless: --dry-run}
      - {program: [k3s-uninstall.sh, rke2-uninstall.sh]}
    reason: Wipes the node's cluster state, and on a control plane node its etcd data.
    advice: Take an etcd snapshot, and leave the reset to the user.
    blocks: [sudo kubeadm reset -f, talosctl -n 192.0.2.7 reset]
    allows: [kubeadm reset --dry-run]

  - name: delete-application
    severity: high
    match:
      - {program: argocd, command: app|appset|proj delete}
      - {program: flux, command: [uninstall, delete kustomization|ks|helmrelease|hr], unless: --dry-run}
    reason: Removes the application, and the controller then deletes all that it deployed.
    advice: Suspend its syncing instead, and leave the deletion to the user.
    blocks: [argocd app delete shop, flux delete kustomization apps]
    allows: [flux suspend kustomization apps]

  - name: delete-local-cluster
    severity: high
    match:
      - {program: [kind, minikube, colima], command: delete}
      - {program: k3d, command: cluster delete|del|rm}
    reason: Deletes the local cluster or machine with the volumes in it.
    advice: Stop it instead, which keeps its data.
    blocks: [kind delete cluster --name dev, minikube delete --all]
    allows: [minikube stop]
