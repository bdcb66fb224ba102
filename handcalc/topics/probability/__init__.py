"""The topics that find the probability of an event: normal, binomial, Poisson and a discrete table."""
