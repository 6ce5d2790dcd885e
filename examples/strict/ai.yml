# Passes every rule of the policy pack as mandatory. Put in your own key, subnets, security group and issuer.
service: payroll

functions:
  paydays:
    handler: handlers/paydays.handler

ai:
  kmsKey: arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab

  tools:
    paydays:
      function: paydays
      toolSchema:
        - name: payday
          description: Tells on which day a month's salary is paid.
          inputSchema:
            type: object
            properties:
              year: { type: integer }
              month: { type: integer, description: From 1 to 12. }
            required: [year, month]

  gateways:
    staff:
      authorizer: AWS_IAM
      tools: [paydays]

  agents:
    adviser:
      path: agent
      gateway: staff
      authorizer:
        jwt:
          discoveryUrl: https://login.example.com/.well-known/openid-configuration
          allowedAudience: [payroll]
      network:
        subnets: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
        securityGroups: [sg-0123456789abcdef0]
