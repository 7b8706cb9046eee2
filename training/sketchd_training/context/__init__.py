"""Stage 3: fit the networks that read each unit among its neighbours, and so propose groups."""
