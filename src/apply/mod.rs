//! What `kubectl apply` sends to the server.
