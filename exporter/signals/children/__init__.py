"""Children of custom resources that go missing, are made or rolled again and again, or only grow in number."""
