title: Return None for an unknown user
description: The profile page should answer 404 without catching an exception.
files:
  app/users.py: |
    class UnknownUser(Exception):
        pass


    def find_user(db, email):
        row = db.execute("SELECT id, email FROM users WHERE email = ?", (email,)).fetchone()
        if row is None:
            raise UnknownUser(email)
        return row
  app/profile.py: |
    from app import users


    def show_profile(db, email):
        try:
            user = users.find_user(db, email)
        except users.UnknownUser:
            return 404, None
        return 200, dict(user)
  app/invitations.py: |
    from app import users


    def invite(db, mailer, team_id, email):
        try:
            user = users.find_user(db, email)
        except users.UnknownUser:
            return mailer.send_sign_up_link(email, team_id)
        db.execute("INSERT INTO members (team_id, user_id) VALUES (?, ?)", (team_id, user["id"]))
changes:
  app/users.py:
    - old: |2
            if row is None:
                raise UnknownUser(email)
      new: ""
  app/profile.py: |
    from app import users


    def show_profile(db, email):
        user = users.find_user(db, email)
        if user is None:
            return 404, None
        return 200, dict(user)
expect:
  - "`invite` in app/invitations.py still relies on `UnknownUser`, so inviting a new address now crashes on `None` and sends no sign-up link."
