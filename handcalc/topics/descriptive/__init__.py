"""The topic `describe`: averages, spread and quartiles of one variable."""
