version: 1
fields:
  author: { ld: Recipe.author.name }
  canonical_url: { select: 'link[rel=canonical]', attr: href, type: url }
  site_name: { ld: WebSite.name }
  host: { select: 'link[rel=canonical]', attr: href, pattern: '//([^/]+)' }
  language: { select: html, attr: lang }
  title: { ld: Recipe.name }
  ingredients: { select: '.recipe_mobile_hidden .fmc_ingredients li:not(:has(li))', many: true }
  instructions_list: { ld: Recipe.recipeInstructions, many: true }
  category: { ld: Recipe.recipeCategory }
  yields:
    { template: '{count} servings', parts: { count: { select: .fmc_recipe_ingredients h4, pattern: 'for (\d+)' } } }
  total_time: { label: Total, type: duration }
  cook_time: { ld: Recipe.cookTime, type: duration }
  prep_time: { ld: Recipe.prepTime, type: duration }
  nutrients:
    select: .rc_nutrition
    fields:
      calories: { label: Calories, pattern: '\d+' }
      fatContent: { label: Fats, replace: { pattern: g, with: ' g' } }
      carbohydrateContent: { label: Carbs, replace: { pattern: g, with: ' g' } }
      sugarContent: { label: Sugar, replace: { pattern: g, with: ' g' } }
      proteinContent: { label: Protein, replace: { pattern: g, with: ' g' } }
      fiberContent: { label: Fiber, replace: { pattern: g, with: ' g' } }
  image: { ld: Recipe.image, type: url }
