version: 1
extends: recipe.yaml
url: 'https://sugarspunrun.com/{{ slug }}/'
jobs:
  cocoa: { slug: hot-cocoa-recipe }
  cookies: { slug: pecan-pie-cookies }
fields:
  ingredients: { replace: { pattern: '\(\((.*)\)\)', with: '($1)' } }
  ingredient_groups:
    parts:
      groups:
        each: .wprm-recipe-ingredient-group
        fields: { purpose: { select: .wprm-recipe-group-name, optional: true }, items: { select: li, many: true } }
  instructions_list: { select: '.wprm-recipe-instruction-group-name, .wprm-recipe-instruction-text', many: true }
  category: { select: .wprm-recipe-course, replace: { pattern: ', ', with: ',' } }
  ratings_count: { ld: Recipe.aggregateRating.ratingCount, type: integer }
  equipment: { select: .wprm-recipe-equipment-name, many: true }
  nutrients:
    fields:
      servingSize: { ld: Recipe.nutrition.servingSize }
      calories: { ld: Recipe.nutrition.calories }
      fatContent: { ld: Recipe.nutrition.fatContent }
      saturatedFatContent: { ld: Recipe.nutrition.saturatedFatContent }
      unsaturatedFatContent: { ld: Recipe.nutrition.unsaturatedFatContent }
      transFatContent: { ld: Recipe.nutrition.transFatContent, optional: true }
      carbohydrateContent: { ld: Recipe.nutrition.carbohydrateContent }
      sugarContent: { ld: Recipe.nutrition.sugarContent }
      proteinContent: { ld: Recipe.nutrition.proteinContent }
      sodiumContent: { ld: Recipe.nutrition.sodiumContent }
      fiberContent: { ld: Recipe.nutrition.fiberContent }
      cholesterolContent: { ld: Recipe.nutrition.cholesterolContent }
  image: { ld: Recipe.image, pick: first, type: url }
