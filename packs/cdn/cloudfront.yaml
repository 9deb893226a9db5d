schema_version: 2
id: cdn.cloudfront
name: Amazon CloudFront
description: Distributions, functions, policies and keys.

rules:
  - name: key-value-store-delete
    severity: critical
    match: {program: aws, command: cloudfront delete-key-value-store}
    reason: Deletes the store with all its keys.
    advice: Save them with aws cloudfront-keyvaluestore list-keys, and leave the deletion to the user.
    blocks: [aws cloudfront delete-key-value-store --name redirects --if-match E1]
    allows: [aws cloudfront describe-key-value-store --name redirects]

  - name: distribution-delete
    severity: high
    match: {program: aws, command: cloudfront delete-distribution|delete-streaming-distribution|delete-distribution-tenant}
    reason: Deletes the distribution, and its cloudfront.net name is gone for good.
    advice: Leave it disabled, which costs nothing, and save its configuration.
    blocks: [aws cloudfront delete-distribution --id E2 --if-match E1]
    allows: [aws cloudfront get-distribution --id E2]

  - name: function-delete
    severity: high
    match: {program: aws, command: cloudfront delete-function|delete-connection-function}
    reason: Deletes the function's code in both its stages.
    advice: Download the code with aws cloudfront get-function first.
    blocks: [aws cloudfront delete-function --name rewrite --if-match E1]
    allows: [aws cloudfront describe-function --name rewrite]

  - name: policy-delete
    severity: high
    match: {program: aws, command: cloudfront delete-*-policy}
    reason: Deletes the policy, and a new one gets another id.
    advice: Save it with the matching get operation first.
    blocks: [aws cloudfront delete-cache-policy --id 1234]
    allows: [aws cloudfront get-cache-policy --id 1234]

  - name: origin-access-delete
    severity: high
    match: {program: aws, command: cloudfront delete-origin-access-control|delete-cloud-front-origin-access-identity|delete-vpc-origin}
    reason: Removes the way in which CloudFront reaches a private origin.
    advice: Check which bucket policies and distributions name it first.
    blocks: [aws cloudfront delete-origin-access-control --id E3]
    allows: [aws cloudfront list-origin-access-controls]

  - name: key-delete
    severity: high
    match: {program: aws, command: cloudfront delete-public-key|delete-key-group|delete-trust-store|delete-field-level-encryption-*}
    reason: URLs, cookies and certificates that rely on this key can no longer be verified.
    advice: Add the new key first, and wait for what the old one signed to expire.
    blocks: [aws cloudfront delete-public-key --id K1]
    allows: [aws cloudfront list-public-keys]

  - name: invalidate-all
    severity: medium
    match: {program: aws, command: cloudfront create-invalidation, line: '[ ="]/\*([ "]|$)'}
    reason: Empties the whole cache, so every request reaches the origin.
    advice: Invalidate only the paths that changed.
    blocks: ["aws cloudfront create-invalidation --distribution-id E2 --paths '/*'"]
    allows: [aws cloudfront create-invalidation --distribution-id E2 --paths /index.html]
