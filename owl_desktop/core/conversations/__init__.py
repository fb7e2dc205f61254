"""The conversations that go from the user to an Agent, from Run to Run, and back to the user."""
