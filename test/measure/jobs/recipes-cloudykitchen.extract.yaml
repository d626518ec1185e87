version: 1
extends: recipe.yaml
url: 'https://cloudykitchen.com/blog/{{ slug }}/'
jobs:
  crust: { slug: how-to-make-pie-crust }
  pie: { slug: brown-butter-pecan-pie }
fields:
  ingredient_groups:
    parts:
      groups:
        each: .tasty-recipes-ingredients-body > ul
        fields:
          purpose: { preceding: '.tasty-recipes-ingredients-body > p', optional: true }
          items: { select: li, many: true }
  instructions_list:
    { select: 'script[type="application/ld+json"]', json: "$..recipeInstructions..['name','text']", many: true }
  category: { ld: Recipe.recipeCategory }
  yields:
    ld: null
    pick: null
    compute: "`${count} ${/pie/i.test(wording) ? 'pie' : 'serving'}${count === 1 ? '' : 's'}`"
    parts:
      count: { ld: Recipe.recipeYield, pick: first, type: integer }
      wording: { ld: Recipe.recipeYield, pick: last }
  cooking_method: { ld: Recipe.cookingMethod }
  ratings_count: { ld: Recipe.aggregateRating.reviewCount, type: integer }
  image: { select: 'meta[property="og:image"]', attr: content, type: url }
