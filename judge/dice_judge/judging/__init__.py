"""Internal. From a submission to its report: verdict, shrinking, explanation, benchmark, audit."""
