# The driver for R's gam and randomForest. measure.py describes the exchange.

arguments <- commandArgs(trailingOnly = TRUE)
settings <- as.list(setNames(sub("^[^=]*=", "", arguments), sub("=.*", "", arguments)))
number <- function(key) as.integer(settings[[key]])
numbers <- function(text) as.integer(strsplit(text, ",")[[1]])
cpu_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])
bootstrap <- number("bootstrap") == 1

# Each fit returns the function that scores rows.
fit_forest <- function(X, y) {
  forest <- randomForest(
    X, factor(y),
    ntree = number("members"), mtry = number("n_drawn"), nodesize = number("min_split") - 1,
    replace = bootstrap, sampsize = nrow(X)
  )
  function(rows) predict(forest, rows, type = "prob")[, 2]
}

fit_gams <- function(X, y) {
  members <- lapply(strsplit(settings$subspaces, ";")[[1]], function(subspace) {
    rows <- if (bootstrap) sample(nrow(X), replace = TRUE) else seq_len(nrow(X))
    sampled <- X[rows, numbers(subspace) + 1, drop = FALSE]
    is_smooth <- vapply(sampled, function(column) length(unique(column)) >= 4, TRUE)
    terms <- ifelse(is_smooth, sprintf("s(%s, 4)", names(sampled)), names(sampled))
    sampled$y <- y[rows]
    gam(reformulate(terms, "y"), binomial, sampled)
  })
  function(rows) Reduce(`+`, lapply(members, predict, rows, type = "response"))
}

is_gam <- startsWith(settings$method, "gam")
package <- if (is_gam) "gam" else "randomForest"
if (!suppressMessages(require(package, character.only = TRUE, quietly = TRUE))) {
  cat("absent\n")
  quit()
}
fit <- if (is_gam) fit_gams else fit_forest

width <- length(numbers(settings$levels)) + 1
cells <- readBin(settings$data, "double", file.size(settings$data) / 8)
cells <- matrix(cells, ncol = width, byrow = TRUE)
y <- cells[, width]
X <- if (is_gam) as.data.frame(cells[, -width]) else cells[, -width]
test <- X[-seq_len(number("n_train")), ]

cat(sprintf("%s %s on R %s\n", package, packageVersion(package), getRversion()))
requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1))) {
  settings[c("seed", "n_rows", "members", "subspaces")] <- strsplit(request, " ")[[1]]
  rows <- seq_len(number("n_rows"))
  train <- X[rows, ]
  set.seed(number("seed"))
  start <- cpu_seconds()
  score <- suppressWarnings(fit(train, y[rows]))
  fitted <- cpu_seconds()
  scores <- suppressWarnings(score(test))
  end <- cpu_seconds()
  writeBin(as.double(scores), settings$scores)
  cat(fitted - start, end - fitted, "\n")
}
