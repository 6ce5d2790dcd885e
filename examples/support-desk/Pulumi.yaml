name: support-desk
description: A JWT gateway with access rules, a redacting interceptor, a rate limit, logs and a KMS key
runtime: nodejs
