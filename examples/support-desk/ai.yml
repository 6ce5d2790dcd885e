service: support-desk

functions:
  refunds:
    handler: handlers/refunds.handler
  redact:
    handler: handlers/redact.handler

ai:
  credentials:
    tickets:
      # A placeholder. Keep a real key out of version control: see docs/credentials.md.
      apiKey: replace-with-your-key

  tools:
    tickets:
      openapi: ./tickets.yml
      credentials: tickets
    refunds:
      function: refunds
      toolSchema:
        - name: refund
          description: Pays an amount back to the card of an order.
          inputSchema:
            type: object
            properties:
              orderId: { type: string }
              amount: { type: number, description: In euros. }
            required: [orderId, amount]

  gateways:
    desk:
      tools: [tickets, refunds]
      authorizer:
        jwt:
          discoveryUrl: https://login.example.com/.well-known/openid-configuration
          allowedAudience: [support-desk]
      kmsKey: alias/support-desk

      policies:
        - allow: [tickets]
          claims: { role: [support, supervisor] }
        - allow: [refunds___refund]
          claims: { role: supervisor }
          arguments:
            amount: { min: 0.01, max: 500 }
        - ./rules.cedar

      interceptors:
        response: redact

      rateLimits:
        - { tool: refunds___refund, caller: "*", requests: 5, period: minute }

      logs: { retentionInDays: 90 }
