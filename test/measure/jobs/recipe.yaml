# What the ports of recipes share.
version: 1
fields:
  author: { ld: Recipe.author.name }
  canonical_url: { select: 'link[rel=canonical]', attr: href, type: url }
  site_name: { ld: WebSite.name }
  language: { select: html, attr: lang }
  title: { ld: Recipe.name }
  ingredients: { ld: Recipe.recipeIngredient, many: true }
  ingredient_groups: # Each site adds the part `groups`. The wording is that of JSON-LD.
    compute: |
      ((left) => groups.map(({ purpose, items }) => ({ purpose, ingredients: left.splice(0, items.length) })))([...ingredients])
    fields: { purpose: { json: $.purpose, optional: true }, ingredients: { json: $.ingredients, many: true } }
  yields: { ld: Recipe.recipeYield, pick: last }
  description: { ld: Recipe.description }
  total_time: { compute: seconds / 60, parts: { seconds: { ld: Recipe.totalTime, type: duration } }, type: integer }
  cook_time:
    compute: seconds / 60
    parts: { seconds: { ld: Recipe.cookTime, type: duration } }
    type: integer
    optional: true
  prep_time: { compute: seconds / 60, parts: { seconds: { ld: Recipe.prepTime, type: duration } }, type: integer }
  cuisine: { ld: Recipe.recipeCuisine }
  ratings: { ld: Recipe.aggregateRating.ratingValue, type: number }
  keywords: { ld: Recipe.keywords, split: ',', many: true }
