"""A Job's verdict and evidence, for a page that has little room for them."""
