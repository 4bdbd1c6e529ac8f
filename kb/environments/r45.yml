channels: [conda-forge]
dependencies:
  - r-base=4.5.3
  - r-remotes
  - r-rcpp
  - r-renv
  - r-knitr
  - r-rmarkdown
