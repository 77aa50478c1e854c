"""Play matches: the referee, the job runner, and the workers that run it here or on Dask."""
