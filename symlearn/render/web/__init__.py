"""The web page. `page` writes the blocks, with formulas from `mathml` and the sampled data drawn by `plots`."""
