schema_version: 2
id: loadbalancer.traefik
name: Traefik
description: Traefik's process, configuration, certificates and Kubernetes resources.

rules:
  - name: certificates-delete
    severity: high
    match: {program: rm|unlink|shred|truncate, operands: acme.json|*/acme.json}
    reason: Discards every certificate and the ACME account, and rate limits may delay new ones for days.
    advice: Keep a copy of the file.
    blocks: [rm letsencrypt/acme.json]
    allows: [chmod 600 letsencrypt/acme.json]

  - name: config-delete
    severity: high
    match: {program: rm|unlink, operands: [/etc/traefik, /etc/traefik/*, traefik.y*ml, traefik.toml, "*/traefik.y*ml", "*/traefik.toml"]}
    reason: Traefik watches its files, so the routes that they define vanish at once.
    advice: Keep a copy of the file.
    blocks: [rm /etc/traefik/dynamic/shop.yml, rm deploy/traefik.toml]
    allows: [cat /etc/traefik/traefik.yml]

  - name: route-delete
    severity: high
    match: {program: kubectl|oc, command: delete ingressroute*}
    reason: The hosts and paths of the route are no longer served.
    advice: Save it with kubectl get -o yaml first.
    blocks: [kubectl delete ingressroute shop, kubectl -n edge delete ingressroutetcp/db]
    allows: [kubectl get ingressroute shop]

  - name: middleware-delete
    severity: high
    match: {program: kubectl|oc, command: delete middleware*}
    reason: Every route that names the middleware stops working.
    advice: Take it off those routes first.
    blocks: [kubectl delete middleware auth]
    allows: [kubectl get middlewares]

  - name: service-delete
    severity: high
    match: {program: kubectl|oc, command: delete traefikservice*|serverstransport*}
    reason: Routes lose the way to their backends.
    advice: Point the routes elsewhere first.
    blocks: [kubectl delete traefikservice canary]
    allows: [kubectl get traefikservices]

  - name: tls-delete
    severity: high
    match: {program: kubectl|oc, command: delete tlsoption*|tlsstore*}
    reason: Routes lose their certificates or TLS settings.
    advice: Save it with kubectl get -o yaml first.
    blocks: [kubectl delete tlsstore default]
    allows: [kubectl get tlsstore default]

  - name: uninstall
    severity: high
    match:
      - {program: helm, command: uninstall|un|delete|del, operands: traefik}
      - {program: kubectl|oc, command: [delete deploy|deployment*|ds|daemonset*|svc|service* traefik, delete deploy*/traefik|svc/traefik|service/traefik]}
      - {program: docker|podman, command: [rm, container rm], operands: traefik}
    reason: Everything behind Traefik goes offline, and its public address may change.
    advice: Upgrade or restart it in place.
    blocks: [helm uninstall traefik -n edge, kubectl delete deployment traefik, docker rm -f traefik]
    allows: [kubectl rollout restart deployment traefik]

  - name: api-replace
    severity: high
    match: {http: {method: PUT|DELETE, path: /api/providers/rest}}
    reason: Replaces every route that the REST provider holds.
    advice: Read the present routes from /api/rawdata, and send them along.
    blocks: ["curl -X PUT http://example.test:8080/api/providers/rest -d @routes.json"]
    allows: ["curl http://example.test:8080/api/rawdata"]

  - name: stop
    severity: medium
    match:
      - {program: systemctl, command: stop|kill|mask, operands: traefik|traefik.service}
      - {program: docker|podman, command: [stop|kill, container|compose stop|kill], operands: traefik}
    reason: Everything behind Traefik goes offline.
    advice: Leave it running; it picks up dynamic configuration without a restart.
    blocks: [docker stop traefik, systemctl stop traefik]
    allows: [docker logs traefik]
