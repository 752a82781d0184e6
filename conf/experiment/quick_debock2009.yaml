defaults: [debock2009, _self_]
title: "Quick tour: De Bock et al. (2009)"
banner: "Quick tour: five of the twelve data sets. `ensembench reproduce` runs the whole paper."
dataset: [heart, hepatitis, mammo, pima, wisconsin]
