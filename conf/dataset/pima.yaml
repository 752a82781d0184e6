label: Pima
credit: Sigillito, from the National Institute of Diabetes and Digestive and Kidney Diseases
licence: unknown

rows: 768
columns: [preg, plas, pres, skin, insu, mass, pedi, age]
categorical: []
target: class
classes: {tested_negative: 500, tested_positive: 268}

local: diabetes
embedded: pima.csv.gz
openml: {id: 37, target: class}
