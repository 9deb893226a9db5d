schema_version: 2
id: payment.stripe
name: Stripe
description: Accounts, customers, subscriptions and webhooks, through stripe and the Stripe API.

programs:
  stripe:
    options: --api-key= -p|--project-name= --stripe-account= -d|--data= --live -c|--confirm -h
    harmless: [-h]
    commands:
      delete:
        request: {method: "'DELETE'", url: "operands[0]", base: "https://api.stripe.com/"}
      post:
        request: {method: "'POST'", url: "operands[0]", body: --data, base: "https://api.stripe.com/"}

rules:
  - name: account-delete
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: accounts delete|reject}
      - http: {<<: &delete {method: DELETE, host: &host api.stripe.com}, path: /v1/accounts/*}
    reason: Closes a connected account, or removes its bank details or owners.
    advice: Pause its payouts in the Dashboard, and leave the rest to the user.
    blocks: [stripe accounts delete acct_1, stripe delete /v1/accounts/acct_1]
    allows: [stripe accounts retrieve acct_1]

  - name: customer-delete
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: customers delete}
      - http: {<<: *delete, path: /v1/customers/*}
    reason: Deletes the customer's saved cards and cancels their subscriptions.
    advice: Check that it is test data, or mark the customer in its metadata.
    blocks: [stripe customers delete cus_1 --live, "curl -X DELETE https://api.stripe.com/v1/customers/cus_1 -u key:"]
    allows: [stripe customers retrieve cus_1]

  - name: subscription-cancel
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: subscriptions|subscription_schedules|subscription_items cancel|delete}
      - http: {<<: *delete, path: /v1/subscription*}
    reason: Ends billing at once, and a cancelled subscription cannot be resumed.
    advice: Set cancel_at_period_end, which can be undone until then.
    blocks: [stripe subscriptions cancel sub_1]
    allows: [stripe subscriptions update sub_1 -d cancel_at_period_end=true]

  - name: catalog-delete
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: products|plans|coupons delete}
      - http: {<<: *delete, path: /v1/products/*|/v1/plans/*|/v1/coupons/*}
    reason: Checkouts that name this product, plan or coupon fail.
    advice: Set active=false instead.
    blocks: [stripe products delete prod_1]
    allows: [stripe products update prod_1 --active=false]

  - name: webhook-delete
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: webhook_endpoints delete}
      - http: {<<: *delete, path: /v1/webhook_endpoints/*}
    reason: Payment events stop reaching your service, and the signing secret is lost.
    advice: Set disabled=true instead.
    blocks: [stripe webhook_endpoints delete we_1]
    allows: [stripe listen --forward-to localhost:3000]

  - name: money-move
    severity: high
    match:
      - {program: stripe, command: refunds|payouts|transfers|transfer_reversals create, flags: --live}
      - http: {method: POST, host: *host, path: /v1/refunds|/v1/payouts|/v1/transfers|/v1/invoices/*/void}
    reason: Moves money or voids an invoice, which cannot be called back.
    advice: Try it in test mode, and leave live payments to the user.
    blocks: [stripe refunds create --charge ch_1 --live, curl https://api.stripe.com/v1/refunds -d charge=ch_1]
    allows: [stripe refunds create --charge ch_1, curl https://api.stripe.com/v1/refunds]

  - name: api-delete
    severity: high
    group: payment.stripe
    match:
      - {program: stripe, command: invoices|invoiceitems|tax_ids|apple_pay_domains delete|void_invoice}
      - http: {<<: *delete, unless_path: /v1/test_helpers/*}
    reason: Deletes a Stripe object, with no undo.
    advice: Retrieve and save it first.
    blocks: [stripe delete /v1/invoices/in_1]
    allows: [stripe get /v1/invoices/in_1, stripe delete /v1/test_helpers/test_clocks/clock_1]
