"""A sample night in a throwaway home. The Agent and the user are scripted; the rest is Owl."""
