"""The model as a Ray Serve application. On a cluster: serve run ray_app:app"""

from ray import serve

from train import train


@serve.deployment(num_replicas=2, ray_actor_options={"num_cpus": 0.5})
class Tone:
    def __init__(self, model):
        self.model = model
        self.replica = serve.get_replica_context().replica_id.unique_id

    async def __call__(self, request):
        texts = (await request.json())["texts"]
        rows = self.model.predict_proba(texts).tolist()
        return {"replica": self.replica, "scores": [dict(zip(self.model.classes_.tolist(), row)) for row in rows]}


app = Tone.bind(train())
