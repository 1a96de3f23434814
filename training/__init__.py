"""Commands that fit the weights which ownwords ships. They need corpora that are not in this repository."""
