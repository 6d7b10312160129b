"""The end of a game: who won, did I play well, and what now?"""
