"""De Bock, Coussement and Van den Poel: ensembles of generalized additive models."""
