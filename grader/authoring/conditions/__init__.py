"""The conditions of `verify`. Each is a function of a Trial, which yields the problems."""
