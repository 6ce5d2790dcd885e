ai:
  tools:
    web:
      builtin: web_fetch, get_city_weather
    studio:
      builtin: image_generate
      environment:
        MODEL_IMAGE_API_BASE: ${env:ARK_API_BASE, "https://ark.cn-beijing.volces.com/api/v3"}
      secrets:
        MODEL_IMAGE_API_KEY: ${env:ARK_API_KEY, "replace-me"}
