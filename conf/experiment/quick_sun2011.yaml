defaults: [sun2011, _self_]
title: "Quick tour: Sun and Pfahringer (2011)"
banner: "Quick tour: two data sets, three runs and 250 trees, not 5,000. `ensembench reproduce` runs the whole paper."
dataset: [chess, magic]
overrides: [algorithm.n_estimators=250, protocol.repeats=3]
