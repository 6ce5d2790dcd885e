service: weather

ai:
  credentials:
    weather:
      # A placeholder. Keep a real key out of version control: see docs/credentials.md.
      apiKey: replace-with-your-key

  tools:
    weather:
      openapi: ./weather.yml
      operations: [forecasts]
      # The spec says which header carries the key.
      credentials: weather
