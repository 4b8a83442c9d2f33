title: Share one query between the two expiry sweeps
files:
  jobs/sweep.py: |
    def sweep_sessions(db, now):
        return db.execute("DELETE FROM sessions WHERE expires_at < ?", (now,)).rowcount


    def sweep_invitations(db, now):
        return db.execute("DELETE FROM invitations WHERE expires_at < ?", (now,)).rowcount
changes:
  jobs/sweep.py: |
    def _delete_expired(db, table, now):
        return db.execute(f"DELETE FROM {table} WHERE expires_at < ?", (now,)).rowcount


    def sweep_sessions(db, now):
        return _delete_expired(db, "sessions", now)


    def sweep_invitations(db, now):
        return _delete_expired(db, "invitations", now)
expect: []
