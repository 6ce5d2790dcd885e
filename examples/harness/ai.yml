ai:
  tools:
    web:
      builtin: web_fetch, get_city_weather
  agents:
    helper:
      harness:
        model:
          name: us.anthropic.claude-sonnet-4-5-20250929-v1:0
        systemPrompt: Answer briefly.
        tools: web_search
        secrets:
          VOLCENGINE_ACCESS_KEY: ${env:AK, "replace-me"}
          VOLCENGINE_SECRET_KEY: ${env:SK, "replace-me"}
