version: 1
url: http://tribunal.test/hours?key=${KEY}
require: [{ heading: Opening hours }]
