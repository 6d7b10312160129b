"""A class: hosting its games, ranking its files and debriefing it."""
