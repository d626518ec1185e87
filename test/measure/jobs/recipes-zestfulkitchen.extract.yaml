version: 1
fields:
  author: { ld: Recipe.author.name }
  canonical_url: { select: 'link[rel=canonical]', attr: href, type: url }
  site_name: { ld: WebSite.name }
  host: { select: 'link[rel=canonical]', attr: href, pattern: '//([^/]+)' }
  language: { select: html, attr: lang }
  title: { ld: Recipe.name }
  ingredients: { ld: Recipe.recipeIngredient, many: true }
  instructions_list: { ld: Recipe.recipeInstructions.text, many: true }
  yields: { template: '{count} servings', parts: { count: { ld: Recipe.recipeYield, pick: first, pattern: '\d+' } } }
  description: { ld: Recipe.description }
  total_time: { ld: Recipe.totalTime, type: duration }
  cook_time: { ld: Recipe.cookTime, type: duration }
  prep_time: { ld: Recipe.prepTime, type: duration }
  ratings: { ld: Recipe.aggregateRating.ratingValue, type: number }
  ratings_count: { ld: Recipe.aggregateRating.reviewCount, type: integer }
  image: { select: 'meta[property="og:image"]', attr: content, type: url }
