"""From ciphers and a selection to results: planning jobs, caching them and running them."""
